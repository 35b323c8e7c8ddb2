"""TexturePacker's JSON, plain and as Phaser and PixiJS load it."""

from spritewright.plugins.texture_packer.phaser import PhaserFormat
from spritewright.plugins.texture_packer.pixi import PixiFormat
from spritewright.plugins.texture_packer.plain import TexturePackerFormat

__all__ = ["PhaserFormat", "PixiFormat", "TexturePackerFormat"]
