"""private-keys: a private-key label that is followed by a body of key length.

String methods stand where regular expressions might: the controls run on every commit, and
compiling a few expressions would take longer than all of them.
"""

from __future__ import annotations

from assay.detectors.private_keys.base64 import (
    LINE_BREAKS,
    SHORTEST_LINE,
    Embedded,
    blank_out,
    spellings,
)
from assay.gate.model import Finding, Hook, Rule
from assay.repo.text import Passage

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from assay.gate.scan import Scan
    from assay.repo.text import File

RULE = Rule("private-key", "a PEM, OpenSSH, PuTTY or PGP private key, also escaped or in base64")
PEM_LABEL, PUTTY_LABEL = LABELS = ("PRIVATE KEY", "PuTTY-User-Key-File")

# The prefilter looks at capitals alone. One pass then serves every spelling, and no line break
# can cut one, not even the escapes %0A and %0D.
IGNORED = bytes(range(256)).translate(None, b"BCEFGHIJKLMNOPQRSTUVWXYZ")
PLAIN_SIGNS = [label.encode().translate(None, IGNORED) for label in LABELS]
BASE64_SIGNS = [s.translate(None, IGNORED) for label in LABELS for s in spellings(label.encode())]
SIGNS = (*PLAIN_SIGNS, *BASE64_SIGNS)

REACH = 4000  # characters after a label in which its body is looked for
WIDEST_GAP = 100  # headers, quotes and log prefixes stand between a label and its lines
SHORTEST_BODY = 64  # an Ed25519 key
SHORTEST_PUTTY_BODY = 40
SHORTEST_LARGE_BODY = 130  # over two lines: less is the harmless start that examples show
SHORTEST_ELIDED_BODY = 400
LARGE_KEYS = ("RSA", "DSA", "OPENSSH", "PGP", "SSH2")
ESCAPES = {"\\/": "/", "\\u002B": "+", "\\u002b": "+", "%2B": "+", "%2F": "/"}
ESCAPES |= dict.fromkeys(LINE_BREAKS, "\n")
CASES = bytes(range(ord("A"), ord("Z") + 1)), bytes(range(ord("a"), ord("z") + 1))
HEADERS = ("Comment:", "Version:", "Proc-Type:", "DEK-Info:", "Subject:")


def scan(inputs: Scan) -> Iterator[Finding]:
    return inputs.each_file(check)


def check(file: File) -> list[Finding]:
    return file.search(keys_in) if file.holds(*SIGNS, ignoring=IGNORED) else []


def keys_in(file: File) -> Iterator[Finding]:
    has_base64 = file.holds(*BASE64_SIGNS, ignoring=IGNORED)
    for passage in file.passages():
        found = [*keys(passage.text), *(keys_in_base64(passage.text) if has_base64 else ())]
        for offset, kind, material in sorted(found):
            if passage.start <= offset < passage.end:
                message = f"{kind}; remove it, and replace the key if it has left this machine"
                yield Finding(file.path, *passage.locate(offset), RULE.id, message, material)


def keys_in_base64(text: str) -> Iterator[tuple[int, str, str]]:
    embedded = Embedded(text)
    for shift, decoded in embedded.decodings():
        for offset, kind, material in keys(decoded):
            yield embedded.origin(shift, offset), f"{kind} in base64", material


def keys(text: str) -> Iterator[tuple[int, str, str]]:
    """The offset of each key's label, its kind, and the material by which a baseline knows it."""
    for offset in Passage(text).find_all(PEM_LABEL):
        before, begin, label = text[max(offset - 50, 0) : offset].rpartition("BEGIN ")
        if begin and before.endswith(("-", "- ")) and f"{label}KEY".replace(" ", "").isalnum():
            body = body_in(text[offset + len(PEM_LABEL) : offset + REACH])
            if is_key(body, shortest_body(label, body)):
                dashes = min(len(before) - len(before.rstrip("- ")), 5)
                yield offset - len(label + begin) - dashes, f"{label}private key", material_of(body)
    for offset in Passage(text).find_all(PUTTY_LABEL):
        private_part = text[offset : offset + 2 * REACH].partition("Private-Lines:")[2]
        if is_key(body := body_in(private_part), SHORTEST_PUTTY_BODY):
            yield offset, "PuTTY private key", material_of(body)


def body_in(text: str) -> str:
    """What stands before the next label, unescaped and without headers."""
    for closing in ("-END ", "- END ", "-BEGIN ", "Private-MAC", "Private-Hash"):
        text = text.partition(closing)[0]
    for escape, character in ESCAPES.items():
        text = text.replace(escape, character)
    label_line, *lines = text.split("\n")
    kept = (line for line in lines if not any(header in line[:40] for header in HEADERS))
    return "\n".join([label_line, *kept])


def shortest_body(label: str, body: str) -> int:
    if "..." in body or "…" in body:
        return SHORTEST_ELIDED_BODY
    is_large = label.startswith(LARGE_KEYS) or " MII" in blank_out(body[:60])
    return SHORTEST_LARGE_BODY if is_large else SHORTEST_BODY


def is_key(body: str, shortest: int) -> bool:
    material, gap = "", 0
    for word in blank_out(body).split():
        follows_a_line = bool(material) and gap == 0 and len(word) > 3
        if (follows_a_line or looks_random(word)) and "XXXXXXXX" not in word.upper():
            material, gap = material + word, 0
            if len(material) >= shortest and len(set(material)) >= 20 and looks_random(material):
                return True
        elif word != "+":  # which joins two strings
            gap += len(word)
            if gap > WIDEST_GAP:
                break
    return False


def material_of(body: str) -> str:
    """All of its lines: the start alone is the same in every OpenSSH key."""
    return "".join(word for word in blank_out(body).split() if len(word) >= SHORTEST_LINE)


def looks_random(word: str) -> bool:
    """Random base64 is two fifths of each case; names, paths and hex are far from that."""
    if len(word) < SHORTEST_LINE:
        return False
    capitals, small = (len(word) - len(word.encode().translate(None, case)) for case in CASES)
    return capitals / len(word) >= 0.15 and 0.06 <= small / len(word) <= 0.68


HOOK = Hook("private-keys", "private keys, plain, escaped or in base64", rules=[RULE], scan=scan)
