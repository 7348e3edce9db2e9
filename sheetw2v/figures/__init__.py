"""The lesson as geometry, laid out once for every writer. Start at `lesson.lesson_figures` and `geometry.Figure`."""
