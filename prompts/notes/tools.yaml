# What tools say to a model. An error says what happened, that nothing changed, and what to do next.

# Any call
tool_unknown: |
  You have no tool named "{{ name }}". Use one of these: {{ offered | join: ", " }}.
tool_not_json: |
  The arguments are not valid JSON, so {{ name }} did not run: {{ message }}
  Send one JSON object, with quotes, backslashes and line breaks escaped inside strings.
  Its fields:{% for field in fields %} {{ field.name }}{% unless field.required %} (optional){% endunless %}{% unless forloop.last %},{% endunless %}{% endfor %}.
tool_bad_arguments: |
  {{ name }} did not run, because of its arguments:
  {% for issue in issues %}- {% if issue.path != "" %}{{ issue.path }}: {% endif %}{{ issue.message }}
  {% endfor -%}
  Correct them and call it again. Its fields:{% for field in fields %} {{ field.name }}{% unless field.required %} (optional){% endunless %}{% unless forloop.last %},{% endunless %}{% endfor %}.
tool_too_deep: |
  {{ name }} did not run, because its arguments are nested over {{ most }} deep. Flatten them, and call it again.
tool_crashed: |
  {{ name }} failed unexpectedly: {{ message }}
  Check whether it took effect, then try once more or take another way.
tool_cut_middle: |
  {{ start }}
  [{{ cutBytes }} bytes cut here. To see them, ask for less at a time, or send the output to a file in /tmp and grep it.]
  {{ end }}
tool_line_cut: "[{{ cut }} more characters of this line are cut]"

# Paths
tool_path_invalid: The path holds a character that no file name can have. Send it again as plain text.
tool_path_outside: |
  {{ path }} is outside the workspace, or leads out of it through a link. Use a path relative to the workspace root.
tool_path_git: |
  {{ path }} belongs to git, and the file tools leave it alone. Work on the project's own files.
tool_path_denied: |
  {{ path }} is on the deny list, because it may hold secrets. You can neither see nor change it, by any tool. Go on without it, and if it needs a change, say so in your summary.
tool_path_missing: |
  {{ path }} does not exist.{% if near.size > 0 %} Similar names: {{ near | join: ", " }}.{% endif %} Find the right path with list or search.
tool_path_is_folder: |
  {{ path }} is a folder. See what it holds with list, and name a file in it.
tool_path_not_folder: |
  {{ path }}, or a part of that path, is a file where a folder is needed. Check the path with list, or read the file.
tool_path_too_large: |
  {{ path }} is too large for this tool{% if size %} ({{ size }} bytes){% endif %}. Use search, or a command such as head or sed.
tool_path_unreadable: |
  {{ path }} cannot be opened: it may lack permissions, or not be a regular file. Check it with ls -l.

# Files
tool_binary: |
  {{ path }} is a binary file of {{ size }} bytes (UTF-16 text counts as binary). It cannot be shown or edited as text, so use a command if you need what it holds.
tool_not_utf8: |
  Nothing was changed: {{ path }} is not UTF-8, and your text has characters outside ASCII, which would corrupt it. Use edit with ASCII only, on the text beside such characters, or use a command that knows the file's encoding, such as iconv.
tool_file_limit: |
  Nothing was written: {{ path }} would hold {{ size }} bytes, and the limit for one file is {{ limit }}. Make it smaller, or split it.
tool_change_limit: |
  Nothing was written: with {{ path }} the changed files would hold {{ total }} bytes, and the limit is {{ limit }}. Remove large files that the task does not need.

# read, list and search
tool_read_empty: "[{{ path }} is empty.]"
tool_read_past_end: |
  {{ path }} ends at line {{ total }}. Use an offset from 1 to {{ total }}.
tool_read_more: "[Lines {{ first }} to {{ last }} of {{ total }}. For more, read with offset {{ last | plus: 1 }}.]"
tool_read_not_utf8: "[This file is not UTF-8, and \uFFFD stands for bytes that cannot be shown. Change it with edit and ASCII text only, which keeps them.]"
tool_list_empty: "[The folder {{ path }} is empty.]"
tool_list_more: "[{{ more }} more entries are not shown. To find a file among them, use search with a glob.]"
tool_search_none: No matches. Files that git ignores are not searched, and letter case counts unless the pattern starts with (?i).
tool_search_more: "[There are more matches. Narrow the pattern, the path or the glob.]"
tool_search_failed: |
  The search failed: {{ message }}
  If the pattern or the glob is at fault, correct it. Literal ( ) [ ] { } . * + ? | need a backslash, and a pattern matches within one line.

# edit
tool_edited: |
  Edited {{ path }}: {% if count == 1 %}1 replacement, at line {{ lines[0] }}{% else %}{{ count }} replacements, the first at line {{ lines[0] }}{% endif %}.
  {% unless isCurrent %}The file had also changed since you last read it, so read it again before you rely on the rest.{% endunless %}
tool_edit_empty: |
  Nothing was changed: old_string is empty. To insert text, put a neighbouring line in old_string and repeat it in new_string. To create a file or fill an empty one, use write.
tool_edit_same: |
  Nothing was changed: new_string is the same as the text it would replace in {{ path }}. Send the new text, or move on if the file is already right. Line endings can be converted only by a command.
tool_edit_ambiguous: |
  Nothing was changed: old_string occurs {{ count }} times in {{ path }} (see line {{ lines | join: ", " }}). Add neighbouring lines until it is unique, or set replace_all to change them all.
tool_edit_too_many: |
  Nothing was changed: old_string occurs more than {{ limit }} times in {{ path }}. Make it more specific, or use a command such as sed.
tool_edit_no_match: |
  Nothing was changed: old_string is not in {{ path }}.{% if onlySpacing %} It differs only in whitespace, so check tabs, indentation and spaces at the ends of lines.{% endif %} The nearest text is:
  {{ nearest }}
  Copy old_string from these lines exactly, without the number and the tab before each. If they already hold your change, move on.
tool_edit_nothing_alike: |
  Nothing was changed: old_string is not in {{ path }}, and no line there is like it. Read the file again, or search for the text, which may be in another file.

# write
tool_written: |
  {% if isNew %}Created{% else %}Replaced{% endif %} {{ path }} ({{ count }} line{% if count != 1 %}s{% endif %}).
  {% if warning %}Warning: {{ warning }} A comment does not keep them. Unless you meant to delete them, put them back now (git diff shows the committed ones), and use edit for a partial change. The reviewer is told of this too.{% endif %}
tool_write_elision: |
  A write removed {{ lost }} lines of {{ path }} and left the comment "{{ comment }}" in their place.
tool_write_stale: |
  Nothing was written: {{ path }} has changed since you last read or wrote it, and your copy would undo that change. Read it again, then edit or write.
tool_write_folder: |
  Nothing was written: {{ path }} names a folder. Give a file's path, and its folders are made for you.

# bash. The last five follow the ways in which a command can end.
tool_bash_nul: The command did not run, because it holds a NUL character. Write it as an escape, as in printf '\0'.
tool_bash_silent: "[No output]"
tool_bash_refused_hosts: |
  [The sandbox refused connections to {{ hosts | join: ", " }}. Trying again will not help. Go on without, or tell the person, who can add hosts in .proofloop/config.yaml.]
tool_bash_exited: "[{% if exitCode == nil %}Ended by a signal{% else %}Exit code {{ exitCode }}{% endif %}{% if exitCode == 137 %}: it was killed. If you did not kill it, it most likely went over the sandbox's memory limit, so run less at once{% endif %}]"
tool_bash_timed_out: |
  [The command timed out after {{ seconds }} s, and was killed with all its processes. If it is only slow, run less at once or raise timeout (at most {{ maxSeconds }}). If it never ends, as a server or a watcher, set background.]
tool_bash_interrupted: |
  [The command was interrupted, because the sandbox's runner died under it, or earlier commands held all the processes that the sandbox may have. The files are intact, but the command may have done part of its work, and background processes may be gone. Check before you repeat it. Stop processes by their id, never by name.]
tool_bash_disk_full: |
  [The command was killed, because the workspace outgrew its size limit. Delete the large files that it made before you go on.]
tool_bash_running: |
  [Still running in the background.{% if logPath %} Its output goes to {{ logPath }}: see it with tail in a later command.{% endif %}]

# The guard
tool_guard_denied: |
  Nothing was run. This task does not allow: {{ part }}
  {% case kind -%}
  {% when "removal" %}rm -rf is allowed only on git-ignored paths inside the workspace, written without variables. Plain rm on single, named files is allowed.
  {% when "forced_push" %}A forced push can destroy commits. You need not push at all, since your work is delivered for you.
  {% when "branch_deletion" %}The base branch and the main branch must stay. You need not manage branches, since your work is delivered for you.
  {% when "data_loss" %}It would drop or delete data in a database. For tests, make a new database in a temporary folder.
  {% else %}It is too involved to be checked for destructive commands. Split it into simpler commands.
  {% endcase -%}
  Do not disguise the command to get it through. If the task cannot be done without it, say so in your summary.
tool_guard_refused: |
  Nothing was run: the person refused this command.{% if reason != "" %} They said: {{ reason }}{% endif %}
  Do not reach the same effect by another route. Go on without it, or say in your summary what it blocks.

# ask and the submit tools
tool_answered: |
  The person answered:
  {{ text }}
tool_unanswered: The person gave no answer. Decide for yourself, and say what you assumed in your summary.
tool_submitted: Received.
