# What the skill tool answers. The skills themselves are in prompts/skills.

skill_unknown: |-
  There is no skill named {{ name }}.
  {%- if nearest.size > 0 %} The nearest that you may use:
  {%- for skill in nearest %}
  - {{ skill.name }}: {{ skill.description }}
  {%- endfor %}
  {%- else %} You have no skills, so go on with your other tools.
  {%- endif %}
skill_unlisted: "{{ name }} is not among the skills that you may use. Go on without it."
skill_no_shell: "{{ name }} runs commands, which you may not do. Go on without it."
skill_not_asked: "{{ name }} may be used only when the person names it, and they have not. Go on without it."

skill_instructions: |-
  {% if missing %}The skill has no file {{ missing }}. These are its instructions.

  {% endif %}<skill name="{{ name }}">
  {{ body }}
  </skill>
  {%- if files.size > 0 %}

  Its other files, which you can read by using the skill again with the path as input: {{ files | join: ", " }}
  {%- if more > 0 %} and {{ more }} more{% endif %}
  {%- if folder %}
  The skill's paths begin at {{ folder }}, where commands can reach its files.
  {%- endif %}
  {%- if uncopied and uncopied > 0 %} {{ uncopied }} of them could not be copied there.{% endif %}
  {%- endif %}
skill_page: |-
  {{ text }}
  {%- if page < pages %}
  [Page {{ page }} of {{ pages }}. For the next, use the skill with the input {{ file }}#{{ page | plus: 1 }}]
  {%- endif %}
skill_file_not_text: "{{ file }} is not text, or is too large to read. Only a command can use it."

skill_clone_input: >-
  Give as input owner/name on GitHub or an http or https URL with no password, and if you need one, a space and a
  branch or tag.

skill_branch: |-
  Base: {% if commit %}{{ base | default: "no branch" }}, at {{ commit }}{% else %}no commit yet{% endif %}
  Changed files: {{ changed }}
  {% if branch -%}
  Branch to be delivered: {{ branch }}{% if delivered %}, last delivered at {{ delivered }}{% endif %}
  {%- else -%}
  No branch will be delivered. The person gets the change as a patch.
  {%- endif %}
  {%- if history %}

  Recent history:
  {{ history }}
  {%- endif %}

skill_commit: |-
  The message that delivery would give the commit now{% if is_persons %}, which the person wrote{% endif %}:
  <commit_message>
  {{ message }}
  {%- unless has_summary or is_persons %}

  [the summary that is submitted with the work]
  {%- endunless %}

  {{ proof | default: "[the proof's verdict and checks]" }}
  </commit_message>
  {%- if conventions.size > 0 %}

  Conventions may be laid down in: {{ conventions | join: ", " }}
  {%- endif %}
  {%- if history %}

  The repository's latest messages:
  {{ history }}
  {%- endif %}

skill_no_commit_yet: "[not made yet]"
skill_pull_request: |-
  {% if url %}The task has a pull request, {{ url }}, which the next delivery updates.
  {%- elsif obstacle %}No pull request will be opened. {{ obstacle }} This is what one would say.
  {%- elsif is_declined %}The person chose a delivery with no pull request. This is what one would say.
  {%- else %}Delivery will open this pull request.
  {%- endif %}

  Title: {{ title }}
  <body>
  {% if body %}{{ body }}{% else -%}
  [the proof's verdict: the present change has none yet]
  {{ summary | default: "[the summary that is submitted with the work]" }}
  [the checks, findings and claims]
  {%- endif %}
  </body>

  {% if template -%}
  <template path="{{ template.path }}">
  {{ template.text }}
  </template>
  {%- else %}The repository has no pull request template.{% endif %}

skill_diff: |-
  {% if total == 0 %}Nothing{% if input != "" %} in {{ input }}{% endif %} differs from the base commit.
  {%- else %}Changed files: {{ total }}
  {%- for file in files %}
  {{ file.path }} +{{ file.additions }} -{{ file.deletions }}
  {%- endfor %}

  {{ diff }}
  {%- if unshown > 0 %}

  There was no room for {{ unshown }} of the diffs. Give a file or folder as input to see them.
  {%- endif %}
  {%- endif %}

skill_no_checks: This repository has no checks. If it has tests, run them with bash.
skill_no_linter: No linter is set up at the repository's root. If its documents name one, run that with bash.
skill_no_manifest: >-
  The repository's root has no valid manifest of npm, Python, Go or Cargo. For another folder or language, run its
  own tools with bash.

skill_scan_nothing: There are no files{% if input != "" %} in {{ input }}. Give a folder as input, or nothing{% endif %}.
skill_scan: |-
  Files: {{ total }}, of which tests: {{ tests }}
  By ending:{% for each in endings %} {{ each.name }} ({{ each.count }}){% endfor %}
  By folder:{% for each in folders %} {{ each.name }} ({{ each.count }}){% endfor %}
  Manifests: {{ manifests | join: ", " | default: "none" }}
  {%- for sign in signs %}

  {% case sign.kind %}
  {%- when "secret" %}Possible secrets
  {%- when "conflict" %}Conflict markers
  {%- when "unsafe" %}Calls that are often unsafe
  {%- when "leftover" %}Left from debugging
  {%- else %}Notes of unfinished work
  {%- endcase %}: {{ sign.count }}{% if sign.is_partial %} or more, since the search stopped early{% endif %}
  {%- for line in sign.lines %}
  {{ line }}
  {%- endfor %}
  {%- endfor %}
