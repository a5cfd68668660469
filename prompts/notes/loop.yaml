# What the engine says to the agents of a team.

hand_off_description: Ends your turn, and passes this input to the agents that subscribe to it.

handed_off: Passed on. Your turn is over.

hand_off_too_long: >-
  {{ name }} did not run, because its input is over {{ most }} characters. Say it more briefly, and name files
  rather than quoting them.

noted: Noted. You are shown your notes at each turn.

note_outside_loop: Notes are only kept in a team's loop. Put it in what you hand in.
