"""The pages of `buckler serve`: presentation only. What happens at the table is in `buckler.table`."""
