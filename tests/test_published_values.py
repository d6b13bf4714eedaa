"""Numbers from outside gdanim: a worked example in R, R's lm and glm, PyTorch, and hand sums."""

import json
from pathlib import Path

import numpy as np
import pytest
from pytest import approx  # noqa: PT013

import gdanim

PYTORCH = json.loads(Path(__file__).with_name("pytorch_iterates.json").read_text())


def exact(run, units="original_units"):
    return list(run.optimum[units].values())


def test_one_step_on_mtcars():
    run = gdanim.fit("mtcars", init=[0.574406, 0.394550], iterations=1)
    assert run.losses[0] == approx(2.112771, abs=2e-6)
    assert run.objective.gradient(run.path[0]) == approx([1.148812, 2.445530], abs=2e-6)
    assert run.path[1] == approx([0.5629181, 0.3700945], abs=1e-6)


@pytest.mark.parametrize(
    ("iteration", "parameters", "earlier_loss"),
    [
        (100, [0.112221, -0.6852286], 0.2860836),
        (200, [0.0148827, -0.8418728], 0.2403437),
        (300, [0.001973738, -0.8640144], 0.2394607),
        (500, [3.471399e-05, -0.8675866], 0.2394432),
        (1000, [1.424107e-09, -0.8676594], 0.2394432),
    ],
)
def test_descent_on_mtcars(iteration, parameters, earlier_loss):
    run = gdanim.fit("mtcars", init=[0.846187, 0.422971])
    assert run.path[iteration] == approx(parameters, rel=5e-6)
    assert run.losses[iteration - 1] == approx(earlier_loss, rel=1e-6)


def test_the_loss_shown_belongs_to_the_parameters_shown():
    history = gdanim.fit("mtcars", init=[0.846187, 0.422971]).history.set_index("iteration")
    assert history.loc[100, "loss"] == approx(0.2842777, abs=1e-6)


def test_least_squares_on_mtcars(mtcars):
    assert mtcars.status == "converged"
    assert exact(mtcars, "parameters") == approx([0, -0.8676594], abs=1e-7)
    assert exact(mtcars) == approx([37.28512616734, -5.34447157272], rel=1e-11)
    assert 1 - mtcars.optimum["loss"] * 32 / 31 == approx(0.7528, abs=5e-5)


def test_multiple_regression_on_mtcars():
    start = [0.969546, 0.402552, 0.440136, 0.981309]
    run = gdanim.fit("mtcars", x=["wt", "qsec", "am"], lr=0.001, iterations=10000, init=start)
    for iteration, parameters, squares in [
        (1000, [0.1309512, -0.08362166, 0.5981053, 0.7911146], 9.455926),
        (5000, [4.357873e-05, -0.5262559, 0.4197881, 0.3547316], 4.835839),
        (10000, [1.95876e-09, -0.6207255, 0.3712321, 0.2584629], 4.663764),
    ]:
        assert run.path[iteration] == approx(parameters, rel=1e-5)
        assert 32 * run.losses[iteration - 1] == approx(squares, rel=2e-6)
    assert run.status == "stopped"
    assert "not converged" in run.message
    assert exact(run, "parameters") == approx([0, -0.635833, 0.363466, 0.243068], abs=1e-6)
    assert exact(run) == approx(
        [9.61778051456, -3.91650372494, 1.22588597158, 2.93583719189], rel=1e-10
    )
    assert 1 - run.optimum["loss"] * 32 / 31 == approx(0.8497, abs=5e-5)


def test_three_points():
    run = gdanim.fit("three-points", scale="none", init="zeros", iterations=100)
    assert run.objective.gradient(run.path[0]) == approx([-9.3333, -42.6667], abs=1e-4)
    assert run.path[1] == approx([0.093333, 0.426667], abs=1e-6)
    assert run.path[100] == approx([0.3389898821, 1.0707338512], abs=1e-10)
    assert run.loss == approx(0.2375660872, abs=1e-10)
    assert exact(run) == approx([2 / 3, 1])


def test_three_points_with_two_predictors():
    run = gdanim.fit("three-points-2d", scale="none", init="zeros", lr=0.001, iterations=100)
    assert run.path[100] == approx([0.2049644866, 0.4635960070, 0.2918121462], abs=1e-10)
    assert exact(run) == approx([-6, 5, -1])
    assert gdanim.fit("three-points-2d", scale="none", lr=0.01).status == "diverged"


@pytest.mark.parametrize(
    ("dataset", "table", "limit"),
    [
        ("three-points", [[1, 2, 3], [1, 4, 4], [1, 6, 7]], "0.0512029"),
        ("three-points-2d", [[1, 2, 1, 3], [1, 4, 8, 6], [1, 6, 17, 7]], "0.00733948"),
    ],
)
def test_the_largest_stable_rate_is_where_a_plain_loop_starts_to_diverge(dataset, table, limit):
    design, y = np.array(table)[:, :-1], np.array(table)[:, -1]

    def grows(rate):
        beta = np.zeros(design.shape[1])
        for _ in range(5000):
            beta -= rate * 2 / 3 * design.T @ (design @ beta - y)
        return np.abs(beta).max() > 100

    assert grows(1.001 * float(limit))
    assert not grows(0.999 * float(limit))
    assert gdanim.fit(dataset, scale="none", lr=1).message.endswith(limit)


@pytest.mark.parametrize("scale", ["standard", "features", "none"])
def test_logistic_and_polynomial_optima_match_r(scale):
    run = gdanim.fit("mtcars", x=["wt", "hp"], y="am", model="logistic", scale=scale)
    assert exact(run) == approx([18.8662987172, -8.08347518244, 0.0362555960822], rel=1e-8)
    run = gdanim.fit("cars", degree=2, scale=scale)
    assert exact(run) == approx([2.4701377850663, 0.9132876142426, 0.0999593020698], rel=1e-11)


@pytest.mark.parametrize("optimizer", PYTORCH["optimizers"])
def test_optimizers_match_pytorch(optimizer):
    expected = PYTORCH["optimizers"][optimizer]
    run = gdanim.minimize(
        PYTORCH["function"], init=PYTORCH["init"], optimizer=optimizer, lr=expected["lr"]
    )
    for iteration, point in expected["after"].items():
        assert run.path[int(iteration)] == approx(point, abs=1e-9)


@pytest.mark.parametrize(
    ("function", "optimizer", "lr", "end"),
    [
        ("x^2 + 2*y^2", "gd", 0.1, [-0.057646, -0.000073]),
        ("0.1*x^2 + 2*y^2", "gd", 0.4, [-0.943467, -0.000073]),
        ("0.1*x^2 + 2*y^2", "gd", 0.6, [-0.387814, -1673.365109]),
        ("0.1*x^2 + 2*y^2", "adagrad", 0.4, [-2.382563, -0.158591]),
        ("0.1*x^2 + 2*y^2", "adagrad", 2, [-0.002295, 0]),
    ],
)
def test_the_descents_of_dive_into_deep_learning(function, optimizer, lr, end):
    run = gdanim.minimize(function, init=[-5, -2], optimizer=optimizer, lr=lr, iterations=20)
    # The book's AdaGrad has an ε of 1e-6 under the root, which moves its last digit.
    assert run.path[20] == approx(end, abs=1e-6 if optimizer == "adagrad" else 5e-7)


@pytest.mark.parametrize(("lr", "end"), [(1, 26.834133), (0.5, 7.269860)])
def test_newton_in_dive_into_deep_learning(lr, end):
    run = gdanim.minimize("x*cos(0.15*pi*x)", init=10, optimizer="newton", lr=lr, iterations=10)
    assert run.path[-1] == approx([end], abs=5e-7)
    assert ("maximum" in run.message) == (lr == 1)


@pytest.mark.parametrize("gamma", [2, 10, 100])
def test_exact_line_search_in_boyd_and_vandenberghe(gamma):
    run = gdanim.minimize(f"(x^2 + {gamma}*y^2)/2", init=[gamma, 1], lr="exact", iterations=20)
    powers = ((gamma - 1) / (gamma + 1)) ** np.arange(21)
    assert run.path == approx(np.c_[gamma * powers, (-1) ** np.arange(21) * powers], rel=1e-10)


def test_backtracking_in_boyd_and_vandenberghe():
    function = "exp(x + 3*y - 0.1) + exp(x - 3*y - 0.1) + exp(-x - 0.1)"
    run = gdanim.minimize(function, init=[-1, 1], lr="backtracking", armijo=0.1, shrink=0.7)
    assert [run.step(t).rate for t in range(3)] == approx([0.7**7, 0.7**4, 0.7**5])
    assert run.path[3] == approx([-0.82786557, -0.29279051], abs=5e-9)
    assert run.loss == approx(2.55926670, abs=5e-9)
    assert run.path[-1] == approx([-np.log(2) / 2, 0], abs=1e-7)


def test_adadelta_matches_pytorch():
    run = gdanim.minimize("0.1*x^2 + 2*y^2", init=[-5, -2], optimizer="adadelta", iterations=100)
    assert run.path[-1] == approx([-4.606007217, -1.623579164], abs=1e-9)
