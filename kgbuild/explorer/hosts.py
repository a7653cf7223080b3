"""Which Host headers are answered. A web page could point its own name at this machine, and read the graph."""

import ipaddress
import re
import socket

_HOST = re.compile(r"(?:\[([0-9a-f:.]+)\]|([\w.-]+?)\.?)(?::\d*)?")


def is_ours(header: str, bound_to: str) -> bool:
    """Any port will do, for tunnels. A server open to the network also answers to addresses and the machine's name."""
    found = _HOST.fullmatch(header.lower())
    if not found:
        return False
    name = found[1] or found[2]
    if is_local(name) or name == bound_to.lower():
        return True
    machine = socket.gethostname().lower()
    return not is_local(bound_to) and (_address(name) is not None or name in (machine, machine.partition(".")[0]))


def is_local(host: str) -> bool:
    address = _address(host)
    return address.is_loopback if address else host.lower() == "localhost"


def _address(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(host)
    except ValueError:
        return None
