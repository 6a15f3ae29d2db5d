"""From a file to columns of facts about students."""
