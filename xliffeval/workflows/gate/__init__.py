"""The quality gate of Alva-Manchego et al. (2021): which MT can skip post-editing."""
