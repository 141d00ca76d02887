"""You pick the split: a student grows a tree cut by cut, and then meets the greedy one."""
