hook_refused: |
  Nothing was run: the hook "{{ name }}" refused this call. {{ message }}
  Do not reach the same effect by another route. Go on without it, or say in your summary what it blocks.
hook_changed_input: |
  [A hook changed this call's input. It now begins: {{ input }}]
hook_on_files: |
  {% if outcome == "changed" -%}
  [The hook "{{ name }}" then changed {{ message }} Read such a file again before you edit it.]
  {%- else -%}
  [The hook "{{ name }}" did not pass on the changed files. {{ message }}]
  {%- endif %}
