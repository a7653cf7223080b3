"""The lines of a corrections file that would overrule a claim.

They name nodes by the ends of their IRIs, which have one meaning and hold no separator or comment sign.
"""

from kgbuild.corrections.lines import ABSENT
from kgbuild.explorer.claims import Claim, Link

_MEANINGS = {
    "introduced": "The paper introduces it",
    "used": "The paper uses it",
    "mentioned": "It is only mentioned",
    ABSENT: "It is not in the paper",
}


def overruling(claim: Claim | Link) -> dict[str, str]:
    """Each line, by what it says."""
    if isinstance(claim, Link):
        meaning, action = ("It is no extension", "unextend") if claim.is_extension else ("No comparison", "uncompare")
        return {meaning: f"{action} | {claim.first.path} | {claim.second.path}"}
    impossible = {claim.role} if claim.thing.kind in ("method", "dataset") else {claim.role, "introduced"}
    return {
        meaning: f"claim | {claim.paper.path} | {role} | {claim.thing.path}"
        for role, meaning in _MEANINGS.items()
        if role not in impossible
    }
