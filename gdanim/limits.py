"""Sizes past which gdanim refuses at once, each well above real use."""

TEXT_FILE_BYTES = 250_000_000
WORKBOOK_BYTES = 50_000_000
UNPACKED_BYTES = 500_000_000  # of a workbook, which is a zip archive
CELLS = 20_000_000  # it is these, more than the bytes, that take memory
LINE_BYTES = 1_000_000
HEADER_ROW = 1000
LEVELS = 20  # of a category that is a predictor
PREDICTORS = 200
CLASSES = 10
DEGREE = 10
LAYERS = 6
UNITS = 128  # in one hidden layer
PARAMETERS = 10_000
HESSIAN_PARAMETERS = 1000  # for what needs a matrix of second derivatives: exact optima, Newton
MAGNITUDE = 1e50  # the loss and its curvature square the data, and must stay finite

FORMULA_LENGTH = 1000
FORMULA_DEPTH = 100
VARIABLES = 10

RUNS = 8
SLIDERS = 2
SLIDER_RUNS = 1000  # the stops of one slider × those of the other × the compared runs
LIST_ITEMS = 1_000_000  # in one setting, so that an endless iterator is refused
ITERATIONS = 10_000_000
PATH_NUMBERS = 100_000_000  # iterations × parameters: the whole path is kept
RECORDED = 2000

FRAMES = 20_000
FPS = 120
PAUSE_SECONDS = 600
SMALLEST_SIDE = 120
LARGEST_SIDE = 8192
STRIP_ITERATIONS = 12
CONTOUR_LEVELS = 100
LABEL_LENGTH = 300
