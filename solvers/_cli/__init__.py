"""The shiftlens-cli commands, one file each."""
