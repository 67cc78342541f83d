"""The Fit, Bone map and Clip tools panels."""
