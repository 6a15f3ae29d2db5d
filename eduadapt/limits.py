"""The one place that states how much input is taken. Each limit lies well above what real classes bring.

Each has a row in docs/administrator/limits.md and a case in benchmarks/limits/, or a test fails.
"""

MEGABYTE = 1024 * 1024

# A request without its files. Browsers send a pasted document in Chinese as nine bytes for each character.
MAX_FORM_BYTES = 5 * MEGABYTE
# A form may tick every student of a large course.
MAX_FORM_FIELDS = 10_000
MAX_FORM_FILES = 100

# Rates, in each web process. They count by account, and by address for people who are not signed in.
MAX_REQUESTS_A_MINUTE = 3_000
MAX_SIGNED_OUT_REQUESTS_A_MINUTE = 12_000
COSTLY_MINUTES = 10
MAX_UPLOADS = 200
MAX_DOWNLOADS = 200
MAX_REGISTRATIONS = 3_000

# Wrong guesses, over all processes. Passwords count for one account.
GUESSING_MINUTES = 10
MAX_PASSWORDS_PER_ADDRESS = 8
MAX_PASSWORDS_FROM_ANYWHERE = 40
# An address that fails this often may be trying a few common passwords on every account.
NOISY_ADDRESS_PASSWORDS = 200
MAX_PASSWORDS_PER_NOISY_ADDRESS = 3
MAX_CODES_PER_BROWSER = 10
MAX_CODES_PER_ADDRESS = 1_000
# Wrong two-factor codes in a row. Then each try waits, first a minute and then twice as long as the last.
MAX_WRONG_SECOND_FACTORS = 5
MAX_SECOND_FACTOR_WAIT_SECONDS = 24 * 3600
# Links that are asked for by mail, in the same minutes as guesses.
MAX_MAILS_PER_ACCOUNT = 3
MAX_MAILS_PER_ADDRESS = 100

MAX_UPLOAD_BYTES = 50 * MEGABYTE
MAX_PICTURE_BYTES = 10 * MEGABYTE
# A workbook is a zip archive, and a small one can unpack to gigabytes.
MAX_UNPACKED_BYTES = 250 * MEGABYTE
MAX_WORKBOOK_MEMORY = 768 * MEGABYTE
MAX_WORKBOOK_SECONDS = 30

MAX_ROWS = 500_000
MAX_COLUMNS = 2_000
MAX_CELLS = 5_000_000
# Excel may save every empty row and column of a sheet; these are a little over its size.
MAX_SAVED_LINES = 1_100_000
MAX_SAVED_COLUMNS = 20_000
# The most that a cell holds in Excel.
MAX_CELL_LENGTH = 32_767
# In a class list or a table of a class's facts.
MAX_STUDENTS = 20_000
# One student's rows in a table of transcripts.
MAX_TRANSCRIPT_ROWS = 500
# A registrar's CSV file of transcripts, which is read a part at a time.
MAX_LONG_TABLE_BYTES = 200 * MEGABYTE
MAX_LONG_TABLE_ROWS = 3_000_000
MAX_TRANSCRIPT_STUDENTS = 150_000
MAX_TRANSCRIPT_SUBJECTS = 20_000

# Characters in one piece of Markdown, such as a question or its feedback, and in one formula inside it.
MAX_TEXT_LENGTH = 20_000
MAX_FORMULA_LENGTH = 2_000

# A file of questions. The XML limits hold for all the files of an archive together.
MAX_QUESTIONS = 50_000
MAX_ARCHIVE_FILES = 60_000
MAX_XML_BYTES = 100 * MEGABYTE
MAX_XML_ELEMENTS = 2_000_000
MAX_XML_DEPTH = 100
MAX_XML_NAMESPACE_LENGTH = 1_000
MAX_QTI_SECONDS = 120
# One QTI item, and the steps of running its scoring rules.
MAX_QTI_ITEM_ELEMENTS = 20_000
MAX_QTI_STEPS = 1_000_000
# The options, accepted answers, pairs or gaps of one question.
MAX_QUESTION_PARTS = 200

MAX_QUIZ_QUESTIONS = 500
MAX_TYPED_ANSWER_LENGTH = 500
MAX_ESSAY_LENGTH = 20_000

MAX_QUESTIONNAIRE_ITEMS = 200
MAX_FREE_TEXT_LENGTH = 2_000
MAX_TRAIT_COLUMNS = 100
MAX_TRAIT_LEVELS = 12
MAX_STUDY_UNITS = 12
MAX_STUDY_HANDOUTS = 24

# A programme's rule book for one entry year, and its file.
MAX_SUBJECTS = 1_000
MAX_ELECTIVE_GROUPS = 30
MAX_REQUISITE_LENGTH = 500
MAX_CURRICULUM_BYTES = MEGABYTE

# A storyboard. Nodes and edges are counted in one of its graphs, and a name is a title, a label or the like.
MAX_STORYBOARD_BYTES = MEGABYTE
# An exported file is indented, and so larger than what is stored.
MAX_STORYBOARD_FILE_BYTES = 4 * MEGABYTE
MAX_STORYBOARD_GRAPHS = 100
MAX_GRAPH_NODES = 200
MAX_GRAPH_EDGES = 500
MAX_STORYBOARD_NAME = 300
MAX_CONDITION_LENGTH = 2_000
MAX_CONDITION_DEPTH = 10
MAX_WALK_STEPS = 2_000

# The students and teachers on a learning platform's roster of one course, and its pages.
MAX_PLATFORM_MEMBERS = 50_000

# One student's alternative plans, and the subjects in one of them.
MAX_PLANS = 10
MAX_PLAN_SUBJECTS = 300

# The columns of one table of outside facts. Its preview has a row of choices for each.
MAX_FACT_COLUMNS = 500

# Reading. Lengths are in characters. A batch is all the files that are added at once; "reading" is of one file.
MAX_DOCUMENT_LENGTH = 500_000
MAX_BATCH_DOCUMENTS = 25_000
MAX_READING_SECONDS = 60
MAX_BATCH_SECONDS = 15 * 60
MAX_READING_MEMORY = 1024 * MEGABYTE
MAX_DOCUMENT_TAGS = 20
MAX_LISTED_TEXTS = 30
# Links that are added at once, and the fetching of one. A page's size is counted after decompression.
MAX_BATCH_LINKS = 1_000
MAX_SORTED_LINKS = 50
MAX_ADDRESS_LENGTH = 2_000
MAX_PAGE_BYTES = 20 * MEGABYTE
MAX_FETCH_SECONDS = 20
MAX_REDIRECTS = 5

# An ontology or a glossary. Its size is counted after decompression, and concepts also over a library's files together.
MAX_ONTOLOGY_BYTES = 30 * MEGABYTE
MAX_ONTOLOGY_SECONDS = 120
MAX_STATEMENTS = 400_000
MAX_CONCEPTS = 30_000
MAX_RELATIONS = 150_000
