"""What an analysis gives: tables, the data of figures, formulas and statements."""
