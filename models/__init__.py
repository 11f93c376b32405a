"""What a problem is: layouts, rules, queens, the core Model, the checker and the files."""
