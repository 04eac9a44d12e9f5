"""Challenges in which each attempt grows a reef of its own, for the player to study."""
