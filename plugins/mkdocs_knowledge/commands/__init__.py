"""What the commands that check, change and export a vault do, without their command line."""
