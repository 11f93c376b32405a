"""Reading what people keep in spreadsheets: sheets, the lists in them, and charts."""
