from sequences.ready_made.outline import Choice, Outline

HABITS = Outline(
    title="Your habits in learning a language",
    summary="Five choices for a language class: purpose, attitude, most important skill, study time and reasons for "
    "success.",
    introduction="Pick the answer that comes closest. There are no right or wrong answers.",
    choices=[
        Choice(
            "What is your main reason for learning this language?",
            "Purpose",
            ["I enjoy it", "I need it to talk with people", "It makes me more capable", "It opens up work or travel"],
        ),
        Choice(
            "How often do you look for chances to use it, without being asked?",
            "Attitude",
            ["Never", "Now and then", "Often"],
        ),
        Choice(
            "Which skill matters most to you?",
            "Most important skill",
            ["Listening", "Speaking", "Reading", "Writing", "Translating"],
        ),
        Choice(
            "In a usual week, how long do you spend on it outside lessons?",
            "Study time",
            ["No time", "About an hour", "About two hours", "Three hours or more"],
        ),
        Choice(
            "What does most to make someone good at a language?",
            "Reason for success",
            ["A way of studying that suits them", "Good teaching and surroundings", "Natural talent"],
        ),
    ],
)
