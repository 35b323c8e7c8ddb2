"""Where things are in a game's tree."""

from pathlib import Path

PLAYER = "Data/Entities/player.php"


def player_file(folder: Path) -> Path:
    """The player's script, given a game's folder or its `assets` folder."""
    is_assets = folder.name == "assets" or (folder / "Data" / "Entities").is_dir()
    return folder / PLAYER if is_assets else folder / "assets" / PLAYER


def assets_folder(path: Path) -> Path:
    """What asset paths are relative to: the folder above `Data/Entities`, or else the file's own."""
    if [part.lower() for part in path.absolute().parent.parts[-2:]] != ["data", "entities"]:
        return path.parent
    return path.parents[2] if len(path.parents) > 2 else path.absolute().parents[2]
