from sequences.ready_made.outline import Choice, Outline, Statements

TRAITS = Outline(
    title="How you learn",
    summary="Five traits for a study: gender (optional), personality, field dependence, learning style and last "
    "term's grade.",
    introduction="Answer as you usually are, not as you would like to be. There are no right or wrong answers.",
    choices=[
        Choice("What was your grade in this subject last term?", "Last term's grade", ["Low", "Middle", "High"]),
        Choice(
            "What is your gender?", "Gender", ["Female", "Male", "Another gender"], is_required=False, is_sensitive=True
        ),
    ],
    scales=[
        Statements(
            "Personality",
            "Whether you get your energy from quiet time or from other people.",
            ["Introverted", "Mildly introverted", "Neutral", "Mildly extroverted", "Extroverted"],
            [
                "A noisy break with lots of classmates leaves me full of energy.",
                "In a new group, I am one of the first to speak.",
                "I work out what I think by talking it through.",
            ],
            [
                "After a day among people, I need some time on my own.",
                "I would rather write my answer down than say it to the class.",
                "I would choose an afternoon with one friend over a big party.",
            ],
        ),
        Statements(
            "Field dependence",
            "Whether you take things in together with their setting, or pick the parts out of it.",
            ["Field dependent", "Field independent"],
            [
                "I quickly find the one line that I need in a crowded diagram.",
                "When notes are in a muddle, I put them into an order of my own.",
                "I can spot a small mistake in a long piece of work.",
            ],
            [
                "Extra details in a problem make it hard for me to see what matters.",
                "I find it hard to recognise an idea when it turns up in a new setting.",
            ],
        ),
        Statements(
            "Sensing or intuition",
            "Whether you start from facts and examples, or from ideas and possibilities.",
            ["Sensing", "Intuition"],
            [
                "I like wondering where an idea could lead, even if it has no use yet.",
                "I would rather invent a method than practise one that I was shown.",
            ],
            [
                "I want to see a real example before I hear the theory.",
                "I like tasks that tell me exactly what to do.",
                "I remember the facts of a lesson better than its big idea.",
            ],
            part_of="Learning style",
        ),
        Statements(
            "Thinking or feeling",
            "Whether you decide by reasons, or by what matters to people.",
            ["Thinking", "Feeling"],
            [
                "A topic comes alive for me when I see how it affects people.",
                "In group work, getting on well matters more to me than being right.",
            ],
            [
                "I make choices by weighing up the reasons, whatever my mood.",
                "I would rather be told bluntly what is wrong with my work than be let down gently.",
                "I enjoy finding the weak step in an argument.",
            ],
            part_of="Learning style",
        ),
    ],
)
