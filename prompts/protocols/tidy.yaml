# Holds only for a task that names it, or through a protocol that inherits it.
name: tidy
version: 1.0
description: Finished work, in a change that is small enough to review.

constraints:
  - name: finished
    condition: todo_count == 0
    severity: hard
    message: Do what the marker stands for, or remove it and say in the summary what is left.
  - name: files
    condition: files_modified <= 10
    severity: soft
  - name: lines
    condition: lines_added + lines_removed <= 500
    severity: soft
