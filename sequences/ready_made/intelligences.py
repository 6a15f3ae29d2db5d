from sequences.ready_made.outline import Outline, Statements

LIKING = ["Low", "Middle", "High"]

INTELLIGENCES = Outline(
    title="Your strengths and ways of learning",
    summary="Gardner's seven intelligences, and Felder and Silverman's four dimensions of learning style, as students "
    "see them in themselves.",
    introduction="This asks what you enjoy and prefer. It is not a test of what you can do.",
    scales=[
        Statements(
            "Linguistic",
            "How much you take to words.",
            LIKING,
            ["I enjoy hunting for just the right word.", "I read or write stories when nobody has asked me to."],
            ["Putting my thoughts into sentences is a struggle."],
        ),
        Statements(
            "Logical-mathematical",
            "How much you take to numbers and reasoning.",
            LIKING,
            ["I keep at a number puzzle until it is solved.", "I look for the rule behind a set of results."],
            ["I lose track when an argument has many steps."],
        ),
        Statements(
            "Musical",
            "How much you take to tunes and rhythm.",
            LIKING,
            ["I can hum a tune after hearing it once or twice.", "I notice when a note or a beat is slightly off."],
            ["Most pieces of music sound much the same to me."],
        ),
        Statements(
            "Bodily-kinaesthetic",
            "How much you take to moving and making.",
            LIKING,
            ["I pick up a new move in sport or dance quickly.", "I am good at fiddly jobs with my hands."],
            ["I feel clumsy when I try a new physical skill."],
        ),
        Statements(
            "Spatial",
            "How much you take to shapes and places.",
            LIKING,
            ["I can picture how an object looks from the other side.", "I can sketch a map of a place from memory."],
            ["I get lost easily in a building that is new to me."],
        ),
        Statements(
            "Interpersonal",
            "How much you take to understanding other people.",
            LIKING,
            ["I can tell that a friend is upset before they say so.", "I can help two people settle a quarrel."],
            ["Other people's reactions often take me by surprise."],
        ),
        Statements(
            "Intrapersonal",
            "How much you take to understanding yourself.",
            LIKING,
            ["I can usually say why I feel as I do.", "I know which tasks I will find hard before I start."],
            ["I seldom stop to think about what I want."],
        ),
        Statements(
            "Active or reflective",
            "Whether you first try things out, or think them over.",
            ["Active", "Balanced", "Reflective"],
            ["I need a quiet moment with a new idea before I use it.", "I plan a task in my head before I begin."],
            ["I start straight away and learn from what goes wrong.", "Ideas sink in when I argue them out."],
        ),
        Statements(
            "Sensing or intuitive",
            "Whether you prefer facts and methods, or ideas and possibilities.",
            ["Sensing", "Balanced", "Intuitive"],
            ["Theories interest me more than their uses.", "I tire of a method as soon as I have grasped it."],
            ["I like lessons about things that I can see and measure.", "I stick to methods that I know will work."],
        ),
        Statements(
            "Visual or verbal",
            "Whether you prefer pictures or words.",
            ["Visual", "Balanced", "Verbal"],
            ["A spoken explanation helps me more than a chart.", "My notes are nearly all sentences."],
            ["In a textbook, I look at the diagrams first.", "I draw a problem in order to understand it."],
        ),
        Statements(
            "Sequential or global",
            "Whether you build up step by step, or start from the whole.",
            ["Sequential", "Balanced", "Global"],
            ["Details mean little to me until I see where a topic is going.", "I skip about when I study a chapter."],
            ["I want to master each step before I meet the next.", "I work through a task from top to bottom."],
        ),
    ],
)
