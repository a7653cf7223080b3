// Copy buttons, and Ctrl+Enter in the query editor.
document.addEventListener("click", async ({ target }) => {
  if (!target.matches("[data-copy]")) return;
  const line = target.parentElement.querySelector("code");
  try {
    await navigator.clipboard.writeText(line.textContent);
    target.textContent = "Copied";
  } catch {
    // Browsers have that clipboard only for localhost and HTTPS.
    getSelection().selectAllChildren(line);
    target.textContent = document.execCommand("copy") ? "Copied" : "Press Ctrl+C";
  }
  setTimeout(() => (target.textContent = "Copy"), 2000);
});

document.querySelector(".editor")?.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) event.currentTarget.requestSubmit();
});
