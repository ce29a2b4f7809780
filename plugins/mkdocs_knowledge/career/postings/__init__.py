"""What a job posting asks for, and which facts of a profile meet that."""
