"""What Wordscope keeps on disk. The formats are described in the manual."""
