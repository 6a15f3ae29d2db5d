"""Files and web pages to plain paragraphs, with no Django."""
