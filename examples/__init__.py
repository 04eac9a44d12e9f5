"""Examples. They are installed too, as `terrarium.examples`, because the island plays the two simplest agents."""
