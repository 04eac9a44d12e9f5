"""Commands, queries and the timeline: how anything outside touches a world."""
