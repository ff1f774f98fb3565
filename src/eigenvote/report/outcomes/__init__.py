"""What each kind of outcome supplies to the report. The other sections serve them all."""
