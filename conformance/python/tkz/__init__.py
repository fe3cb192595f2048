"""The format tkz, in model version 129. Section numbers are those of spec/tkz.md."""
