"""Lessons: reading and editing their files, students' answers to them, and marking those."""
