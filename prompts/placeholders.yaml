# What a model reads where a provider requires a message that the conversation lacks.
# Providers sign reasoning over these words too, so a change costs running tasks one retry.
missingResult: This call has no recorded result. It may not have run, so check before you rely on it or repeat it.
emptyResult: (no output)
userTurn: Go on.
assistantTurn: I have the results.
probe: Reply with OK.
unseenImage: "[The person attached an image here, but it could not be shown to you. Don't guess at it: say so, and ask for a description if you need one.]"
