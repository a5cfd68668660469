# Holds only for a task that names it, or through a protocol that inherits it.
name: tested
version: 1.0
description: Tidy work with tests. One of the task's checks must print its coverage.
depends_on: tidy

constraints:
  - name: tests
    condition: tests_passed > 0
    severity: hard
  - name: coverage
    condition: coverage >= 0.5
    severity: hard
    message: Add tests for the code that none runs.

triggers:
  - { on: test_failure, action: notify }
