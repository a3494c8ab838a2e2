"""CSV, as spreadsheets save and open it."""
