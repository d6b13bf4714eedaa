"""Every word of a figure and of the player, in each language."""

from dataclasses import dataclass

# English, Portuguese, German.
WORDS = {
    # Quantities
    "iteration": ("Iteration", "Iteração", "Iteration"),
    "epoch": ("Epoch", "Época", "Epoche"),
    "mse": ("MSE", "EQM", "MQF"),
    "half-mse": ("½ MSE", "½ EQM", "½ MQF"),
    "sse": ("SSE", "SQE", "SQF"),
    "log-loss": ("Log loss", "Perda log", "Log-Verlust"),
    "penalized": ("{} + penalty", "{} + penalidade", "{} + Strafterm"),
    "gap": ("{} − minimum", "{} − mínimo", "{} − Minimum"),
    "local_gap": ("{} − local minimum", "{} − mínimo local", "{} − lokales Minimum"),
    "gradient_norm": ("Gradient norm", "Norma do gradiente", "Gradientennorm"),
    "distance": ("Distance to the minimum", "Distância ao mínimo", "Abstand zum Minimum"),
    "local_distance": (
        "Distance to the local minimum",
        "Distância ao mínimo local",
        "Abstand zum lokalen Minimum",
    ),
    "accuracy": ("accuracy", "acurácia", "Trefferquote"),
    "intercept": ("intercept", "intercepto", "Achsenabschnitt"),
    "slope": ("slope", "inclinação", "Steigung"),
    "coefficient": ("Coefficient", "Coeficiente", "Koeffizient"),
    "weight": ("Weight", "Peso", "Gewicht"),
    "value": ("Value", "Valor", "Wert"),
    "direction": ("Principal direction {}", "Direção principal {}", "Hauptrichtung {}"),
    "observed": ("{}, observed", "{}, observado", "{}, beobachtet"),
    "predicted": ("{}, predicted", "{}, previsto", "{}, vorhergesagt"),
    "months": (
        "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec",
        "jan fev mar abr mai jun jul ago set out nov dez",
        "Jan Feb Mär Apr Mai Jun Jul Aug Sep Okt Nov Dez",
    ),
    # What an axis adds to its quantity's name
    "standardized": ("standardized", "padronizado", "standardisiert"),
    "whitened": ("whitened", "descorrelacionado", "dekorreliert"),
    "logarithmic": ("log scale", "escala log", "log. Skala"),
    # Marks and notes
    "start": ("start", "início", "Start"),
    "minimum": ("minimum", "mínimo", "Minimum"),
    "local_minimum": ("local minimum", "mínimo local", "lokales Minimum"),
    "least_squares": ("least squares", "mínimos quadrados", "kleinste Quadrate"),
    "exact": ("exact solution", "solução exata", "exakte Lösung"),
    "unpenalized": ("no penalty", "sem penalidade", "ohne Strafterm"),
    "perfect": ("perfect fit", "ajuste perfeito", "perfekte Anpassung"),
    "training": ("training", "treino", "Training"),
    "validation": ("validation", "validação", "Validierung"),
    "best": ("best at {}", "melhor em {}", "am besten bei {}"),
    "batch": ("this batch", "este lote", "dieser Batch"),
    "sampled": ("{} of {} rows", "{} de {} linhas", "{} von {} Zeilen"),
    "contours": ("{} contours", "curvas de nível: {}", "Höhenlinien: {}"),
    "profiled": (
        "other parameters at their best",
        "demais parâmetros no ótimo",
        "übrige Parameter optimal",
    ),
    "profiled_intercept": (
        "contours omit the intercept’s error",
        "as curvas omitem o erro do intercepto",
        "Höhen ohne Fehler des Achsenabschnitts",
    ),
    "scaled_data": ("on {} data", "descida: {}", "Abstieg: {}"),
    "own_units": (
        "{} in the data’s own units",
        "{} nas unidades dos dados",
        "{} in den Einheiten der Daten",
    ),
    "bowed": ("arc = straight step", "arco = passo reto", "Bogen = gerader Schritt"),
    "stretched": (
        "axes stretched about {} to 1",
        "eixos esticados cerca de {} para 1",
        "Achsen etwa {} zu 1 gedehnt",
    ),
    "sliced": (
        "other parameters as at the end",
        "demais parâmetros como no fim",
        "übrige Parameter wie am Ende",
    ),
    "held": (
        "other parameters as they are now",
        "demais parâmetros como estão",
        "übrige Parameter wie derzeit",
    ),
    "explained": (
        "this plane holds {} of the path’s variance",
        "o plano contém {} da variância do caminho",
        "die Ebene enthält {} der Pfadvarianz",
    ),
    "tangent": ("tangent", "tangente", "Tangente"),
    "quadratic": ("quadratic model", "modelo quadrático", "quadratisches Modell"),
    "refused": ("refused", "recusado", "verworfen"),
    "diverged": ("diverged", "divergiu", "divergiert"),
    "unbounded": ("unbounded", "ilimitada", "unbeschränkt"),
    "undefined": ("left the domain", "saiu do domínio", "nicht mehr definiert"),
    "residual": ("residual", "resíduo", "Residuum"),
    "square": ("its square", "seu quadrado", "sein Quadrat"),
    "one_square": ("one of them, squared", "um deles ao quadrado", "eines davon, quadriert"),
    "squares=mse": (
        "{}: the mean of {} squares",
        "{}: média de {} quadrados",
        "{}: Mittel von {} Quadraten",
    ),
    "squares=half-mse": (
        "{}: half the mean of {} squares",
        "{}: meia média de {} quadrados",
        "{}: halbes Mittel von {} Quadraten",
    ),
    "squares=sse": (
        "{}: the sum of {} squares",
        "{}: soma de {} quadrados",
        "{}: Summe von {} Quadraten",
    ),
    "first_iterations": (
        "the first {} of {} iterations",
        "as primeiras {} de {} iterações",
        "die ersten {} von {} Iterationen",
    ),
    "first_epochs": (
        "the first {} of {} epochs",
        "as primeiras {} de {} épocas",
        "die ersten {} von {} Epochen",
    ),
    "last_step": ("{}, the last", "{}, o último", "{}, der letzte"),
    "lowest": ("lowest reached", "menor alcançado", "tiefstes erreichtes"),
    "lowest_here": ("lowest point", "ponto mais baixo", "tiefster Punkt"),
    "stuck_intercept": (
        "contours at intercept {}",
        "curvas com intercepto {}",
        "Höhen bei Achsenabschnitt {}",
    ),
    "no_value": ("undefined", "indefinida", "nicht definiert"),
    "arrow_step": ("step", "passo", "Schritt"),
    "arrow_gradient": ("from the gradient", "do gradiente", "vom Gradienten"),
    "arrow_momentum": ("momentum", "momento", "Momentum"),
    "wrong": ("misclassified", "mal classificado", "falsch eingeordnet"),
    "own_class": ("P(observed class)", "P(classe observada)", "P(beobachtete Klasse)"),
    "largest": ("the largest {} of {}", "os {} maiores de {}", "die größten {} von {}"),
    "best_iteration": ("best", "melhor", "am besten"),
    # Classes and networks
    "likeliest": ("P(likeliest class)", "P(classe mais provável)", "P(gewählte Klasse)"),
    "kink": (
        "a unit switches on or off",
        "uma unidade liga ou desliga",
        "ein Neuron schaltet ein oder aus",
    ),
    "weight_of": ("weight {}", "peso {}", "Gewicht {}"),
    "unit_output": ("output", "saída", "Ausgabe"),
    "low": ("low", "baixa", "niedrig"),
    "high": ("high", "alta", "hoch"),
    "output_against": ("output against {}", "saída em função de {}", "Ausgabe über {}"),
    "output_by_class": ("mean output by {}", "saída média por {}", "mittlere Ausgabe nach {}"),
    "output_by_response": (
        "mean output as {} rises",
        "saída média com {} crescente",
        "mittlere Ausgabe bei steigendem {}",
    ),
    "whitened_inputs": ("inputs whitened", "entradas descorrelacionadas", "Eingaben dekorreliert"),
    "some_of": ("{} of {}", "{} de {}", "{} von {}"),
    # Three dimensions
    "uneven": ("uneven scale", "escala não linear", "nichtlineare Skala"),
    "scaled_axes": ("standardized axes", "eixos padronizados", "standardisierte Achsen"),
    "own_loss": ("the run's own loss", "perda real", "tatsächlicher Verlust"),
    "above": ("above the fit", "acima do ajuste", "über der Fläche"),
    "below": ("below", "abaixo", "darunter"),
    # Marks that explain a step
    "taken": ("taken", "aceito", "angenommen"),
    "arrow_lasso": ("lasso", "lasso", "Lasso"),
    "its_centre": ("its centre", "seu centro", "sein Zentrum"),
    "parabola": ("local parabola", "parábola local", "lokale Parabel"),
    "its_vertex": ("its vertex", "seu vértice", "ihr Scheitel"),
    "maximum": ("maximum", "máximo", "Maximum"),
    "saddle": ("saddle point", "ponto de sela", "Sattelpunkt"),
    # The step view
    "step": ("Step {} → {}", "Passo {} → {}", "Schritt {} → {}"),
    "no_steps": ("No steps were taken", "Nenhum passo foi dado", "Kein Schritt ausgeführt"),
    "in_standardized": (
        "in standardized units",
        "em unidades padronizadas",
        "in standardisierten Einheiten",
    ),
    "in_whitened": (
        "in whitened units",
        "em unidades descorrelacionadas",
        "in dekorrelierten Einheiten",
    ),
    "some_parameters": ("{} of {} parameters", "{} de {} parâmetros", "{} von {} Parametern"),
    "on_batch": (
        "{} on this batch: {} of {} rows",
        "{} neste lote: {} de {} linhas",
        "{} auf diesem Batch: {} von {} Zeilen",
    ),
    "rate_exact": (
        "{} gives the least {} on this line",
        "{} dá o menor {} nesta reta",
        "{} gibt das kleinste {} auf dieser Geraden",
    ),
    "rates_refused": ("refused: {} = {}", "recusados: {} = {}", "verworfen: {} = {}"),
    "none_refused": (
        "{} = 1 was accepted at once",
        "{} = 1 foi aceito de imediato",
        "{} = 1 wurde sofort angenommen",
    ),
    "none_accepted": ("no {} lowers {}", "nenhum {} reduz {}", "kein {} senkt {}"),
    "lasso_threshold": (
        "{} is the pull of the lasso, which {} leaves out",
        "{} é a atração do lasso, que {} não inclui",
        "{} ist der Zug des Lassos, der in {} fehlt",
    ),
    "secant": (
        "{}: the last step; {}: the change in {}",
        "{}: o último passo; {}: a variação de {}",
        "{}: der letzte Schritt; {}: die Änderung von {}",
    ),
    "estimate_kept": ("{} is not updated", "{} não é atualizada", "{} bleibt unverändert"),
    "singular": (
        "{} is singular: no move where it is flat",
        "{} é singular: sem passo onde é plana",
        "{} ist singulär: kein Schritt, wo es flach ist",
    ),
    "made_upward": (
        "{} is changed to curve upwards",
        "{} é alterada para curvar para cima",
        "{} ist so geändert, dass es aufwärts krümmt",
    ),
    "not_upward": (
        "the model has no minimum to head for",
        "o modelo não tem mínimo a buscar",
        "das Modell hat kein Minimum",
    ),
    # Settings that tell runs apart
    "gd": ("gradient descent", "gradiente descendente", "Gradientenabstieg"),
    "momentum": ("momentum", "momento", "Momentum"),
    "lr=slow": ("slow", "lenta", "langsam"),
    "lr=optimal": ("optimal", "ótima", "optimal"),
    "lr=oscillating": ("oscillating", "oscilante", "oszillierend"),
    "lr=diverging": ("diverging", "divergente", "divergierend"),
    "lr=exact": ("exact line search", "busca linear exata", "exakte Liniensuche"),
    "lr=backtracking": ("backtracking", "busca com retrocesso", "Backtracking"),
    "batch_size": ("batches of {}", "lotes de {}", "Batchgröße {}"),
    "batch_size=full": ("full batch", "lote completo", "alle Daten"),
    "batch_size=1": ("stochastic", "estocástico", "stochastisch"),
    "modified_hessian": ("H modified", "H modificada", "H modifiziert"),
    "decay": ("decay {}", "decaimento {}", "Abnahme {}"),
    "degree": ("degree {}", "grau {}", "Grad {}"),
    "seed": ("seed {}", "semente {}", "Seed {}"),
    "init": ("start {}", "início {}", "Start {}"),
    "iterations": ("{} iterations", "{} iterações", "{} Iterationen"),
    "iterations=1": ("1 iteration", "1 iteração", "1 Iteration"),
    "epochs": ("{} epochs", "{} épocas", "{} Epochen"),
    "epochs=1": ("1 epoch", "1 época", "1 Epoche"),
    "ridge": ("ridge λ = {}", "ridge λ = {}", "Ridge λ = {}"),
    "lasso": ("lasso λ = {}", "lasso λ = {}", "Lasso λ = {}"),
    "hidden": ("hidden units: {}", "unidades ocultas: {}", "verdeckte Neuronen: {}"),
    "hidden=none": ("no hidden layer", "sem camada oculta", "ohne verdeckte Schicht"),
    "activation=tanh": ("tanh", "tanh", "tanh"),
    "activation=relu": ("ReLU", "ReLU", "ReLU"),
    "activation=sigmoid": ("sigmoid", "sigmoide", "Sigmoid"),
    "model=linear": ("linear", "linear", "linear"),
    "model=logistic": ("logistic", "logístico", "logistisch"),
    "scale=none": ("unscaled", "sem padronizar", "unskaliert"),
    "scale=features": ("x standardized", "x padronizado", "x standardisiert"),
    "scale=standard": ("x and y standardized", "x e y padronizados", "x und y standardisiert"),
    "scale=whiten": ("whitened", "descorrelacionado", "dekorreliert"),
    "named_function": ("{}’s function", "Função de {}", "{}-Funktion"),
    # The player
    "player": ("Animated figure", "Figura animada", "Animierte Abbildung"),
    "play": ("Play", "Reproduzir", "Abspielen"),
    "pause": ("Pause", "Pausar", "Anhalten"),
    "previous": ("Previous iteration", "Iteração anterior", "Vorige Iteration"),
    "next": ("Next iteration", "Próxima iteração", "Nächste Iteration"),
    "speed": ("Speed", "Velocidade", "Tempo"),
    "full_screen": ("Full screen", "Tela cheia", "Vollbild"),
    "slider_lr": ("Learning rate", "Taxa de aprendizado", "Lernrate"),
    "slider_init": ("Start", "Início", "Start"),
    "pick_start": (
        "Click the landscape to choose the start.",
        "Clique no relevo para escolher o início.",
        "Ein Klick in die Landschaft wählt den Start.",
    ),
    "outcome_converged": (
        "converges by iteration {}",
        "converge até a iteração {}",
        "konvergiert bis Iteration {}",
    ),
    "outcome_stopped": (
        "not converged by iteration {}",
        "sem convergir até a iteração {}",
        "bis Iteration {} nicht konvergiert",
    ),
    "outcome_diverged": ("{1} by iteration {0}", "{1} até a iteração {0}", "bis Iteration {0} {1}"),
    # Alt text
    "alt_data": (
        "Gradient descent fits {y} to {x}, on {rows} rows.",
        "O gradiente descendente ajusta {y} a {x}, com {rows} linhas.",
        "Der Gradientenabstieg passt {y} an {x} an, mit {rows} Zeilen.",
    ),
    "alt_held_out": (
        "Another {} rows are held out.",
        "Outras {} linhas ficam para validação.",
        "Weitere {} Zeilen dienen der Validierung.",
    ),
    "alt_function": (
        "A descent on {}.",
        "Uma descida em {}.",
        "Ein Abstieg auf {}.",
    ),
    "alt_run": (
        "{label}: the loss starts at {first}. At iteration {iterations}: {end}.",
        "{label}: a perda começa em {first}. Na iteração {iterations}: {end}.",
        "{label}: Der Verlust beginnt bei {first}. Bei Iteration {iterations}: {end}.",
    ),
}


@dataclass(frozen=True)
class Language:
    summary: str
    column: int  # of WORDS
    decimal: str
    thousands: str

    def word(self, key: str) -> str:
        return WORDS[key][self.column]


LANGUAGES = {
    "en": Language("English", 0, ".", ","),
    "pt": Language("Portuguese", 1, ",", "."),
    "de": Language("German", 2, ",", "."),
}
