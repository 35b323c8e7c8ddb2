"""Which files under `voice/` Foxbell plays."""

from collections.abc import Iterable
from io import BytesIO
from pathlib import PurePosixPath

from msgspec import Struct

from spritewright.plugins.pet.package import Member

GROUPS = ("general", "approval", "done", "error")
EXTENSIONS = ("m4a", "mp3", "wav", "ogg", "opus", "flac", "aac")
MAX_CLIP_BYTES = 10 * 1024 * 1024
SHORTEST_MS, LONGEST_MS = 1001, 19_999

_ADTS_RATES = (96000, 88200, 64000, 48000, 44100, 32000, 24000, 22050, 16000, 12000, 11025, 8000, 7350)


class Voice(Struct, frozen=True):
    """One audio file of a pet.

    `skipped` says why Foxbell does not see the file at all, and `invalid` why it will not play it.
    """

    file: str
    size: int
    duration_ms: int = 0
    skipped: str = ""
    invalid: str = ""

    @property
    def group(self) -> str:
        return self.file.split("/")[1]

    @property
    def subtitle(self) -> str:
        return PurePosixPath(self.file).stem

    @property
    def plays(self) -> bool:
        return not self.skipped and not self.invalid


def judge_voices(members: Iterable[Member]) -> list[Voice]:
    """What Foxbell makes of each file, in the order of the groups. Hidden files are passed over."""
    voices = [_judge(member) for member in members if not PurePosixPath(member.name).name.startswith(".")]
    return sorted(voices, key=lambda voice: len(GROUPS) if voice.skipped else GROUPS.index(voice.group))


def silent_groups(voices: Iterable[Voice]) -> list[str]:
    heard = {voice.group for voice in voices if voice.plays}
    return [group for group in GROUPS if group not in heard]


def is_voiced(voices: Iterable[Voice]) -> bool:
    return not silent_groups(voices)


def _judge(member: Member) -> Voice:
    if skipped := _why_skipped(member):
        return Voice(member.name, member.size, skipped=skipped)
    if member.size > MAX_CLIP_BYTES:
        return Voice(member.name, member.size, invalid=f"its {member.size:,} bytes are above 10 MiB")
    duration = round(_seconds(member.name, member.read()) * 1000)
    invalid = ""
    if not duration:
        invalid = "its duration cannot be read"
    elif not SHORTEST_MS <= duration <= LONGEST_MS:
        invalid = f"it lasts {duration:,} ms, and must be longer than 1 s and shorter than 20 s"
    return Voice(member.name, member.size, duration, invalid=invalid)


def _why_skipped(member: Member) -> str:
    _, *folders, file = member.name.split("/")
    if member.is_link:
        return "it is a symbolic link"
    if len(folders) != 1:
        return "it is not directly inside a group's folder"
    if folders[0] not in GROUPS:
        return f"its folder is not one of {', '.join(GROUPS)}, in lower case"
    if ".." in file:
        return "its name has two dots in a row"
    if PurePosixPath(file).suffix[1:].lower() not in EXTENSIONS:
        return f"its extension is not one of {', '.join(EXTENSIONS)}"
    return ""


def _seconds(name: str, data: bytes) -> float:
    """The length of a clip, or 0 if it cannot be read."""
    from tinytag import TinyTag, TinyTagException

    if name.lower().endswith(".aac") and (seconds := _adts_seconds(data)):
        return seconds
    try:
        seconds = TinyTag.get(name, BytesIO(data), tags=False).duration or 0
    except TinyTagException:
        return 0
    return seconds if 0 < seconds < 1e9 else 0


def _adts_seconds(data: bytes) -> float:
    """The length of bare AAC, which tinytag does not read.

    It is a chain of frames that state their lengths.
    """
    at = 10 + sum(byte << 7 * k for k, byte in enumerate(data[9:5:-1])) if data.startswith(b"ID3") else 0
    seconds = 0.0
    while len(header := data[at : at + 7]) == 7 and header[0] == 0xFF and header[1] & 0xF6 == 0xF0:
        rate, length = header[2] >> 2 & 15, int.from_bytes(header[3:6]) >> 5 & 0x1FFF
        if rate >= len(_ADTS_RATES) or length < 7:
            break
        seconds += 1024 * ((header[6] & 3) + 1) / _ADTS_RATES[rate]
        at += length
    return seconds
