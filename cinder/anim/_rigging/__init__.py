"""What a skeleton is, and how clips move between skeletons: anatomy, bone maps and retargeting."""
