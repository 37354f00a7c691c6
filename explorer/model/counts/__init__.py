"""Count-based statistics of words: co-occurrence, TF-IDF, collocates and keywords."""
