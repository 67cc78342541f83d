"""The default character: a skinned training mannequin and its locomotion clips."""
