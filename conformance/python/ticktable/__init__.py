"""The format ticktable. Each module names its sections of spec/ticktable.md."""
