"""Each lesson's derivation in LaTeX. The words that lead to a formula are `lesson.step_<lesson>_<number>`."""

import re

_BETWEEN_CLAUSES = re.compile(r"(\\qquad|\\;\\(?:Long\w+arrow|propto)\\;)")

FORMULAS = {
    "squares": (
        r"y_i = x_i^\top b + \varepsilon_i, \qquad \varepsilon_i \,\sim\, N(0, \sigma^2)",
        r"L(b) = \prod_{i=1}^n \frac{e^{-(y_i - x_i^\top b)^2 / 2\sigma^2}}{\sigma\sqrt{2\pi}}"
        r" \;\propto\; \exp\Big({-\frac{\mathrm{RSS}(b)}{2\sigma^2}}\Big)",
        r"\nabla\,\mathrm{RSS} = {-2}X^\top(y - Xb) = 0 \;\Longleftrightarrow\; X^\top X\,b = X^\top y",
        r"\hat b = (X^\top X)^{-1} X^\top y, \qquad \hat y = Hy, \qquad H = X(X^\top X)^{-1}X^\top",
        r"H^\top = H, \qquad H^2 = H, \qquad X^\top(y - Hy) = 0",
    ),
    "collinearity": (
        r"R = \frac{X^\top X}{n} = \begin{pmatrix} 1 & r \\ r & 1 \end{pmatrix},"
        r" \qquad d_1 = 1 + r, \qquad d_2 = 1 - r",
        r"\det(R) = 1 - r^2 \to 0, \qquad \kappa = \frac{d_1}{d_2} = \frac{1 + r}{1 - r} \to \infty",
        r"\Delta\hat b = \frac{\delta}{n} R^{-1} x_i"
        r" = \frac{\delta}{n} \sum_k \frac{v_k^\top x_i}{d_k}\, v_k",
        r"p \ge n \;\Longrightarrow\; \operatorname{rank}(R) \le n - 1 < p \;\Longrightarrow\; \det(R) = 0",
        r"\min_b\; \frac{\mathrm{RSS}}{2n} + \frac{\lambda}{2}\|b\|^2"
        r" \;\Longrightarrow\; \hat b = (X^\top X + n\lambda I)^{-1} X^\top y, \qquad"
        r" \kappa = \frac{d_{\max} + \lambda}{d_{\min} + \lambda}",
    ),
    "tradeoff": (
        r"y = f(x) + \varepsilon, \qquad \bar f(x) = \mathbb{E}\,\hat f(x)",
        r"y - \hat f = (f - \bar f) + (\bar f - \hat f) + \varepsilon",
        r"\mathbb{E}\,(y - \hat f)^2 = (f - \bar f)^2 + \mathbb{E}\,(\hat f - \bar f)^2 + \sigma^2",
        r"\hat b_k(\lambda) = \frac{d_k}{d_k + \lambda}\, \hat b_k(0)",
        r"\mathbb{E}\,\hat b_k - b_k = \frac{{-\lambda}\, b_k}{d_k + \lambda}, \qquad"
        r" \operatorname{Var}(\hat b_k) = \frac{\sigma^2}{n} \frac{d_k}{(d_k + \lambda)^2}",
    ),
    "validation": (
        r"E_T(\lambda) = \frac{1}{m} \sum_{i \in T} \big(y_i - \hat f_{-T}(x_i)\big)^2",
        r"\operatorname{sd}(E_T) = \sqrt{\frac{2}{m}}\; \mathbb{E}\,E_T",
        r"\mathbb{E}\,\min_\lambda E_T(\lambda) \le \min_\lambda \mathbb{E}\,E_T(\lambda)",
        r"\mathrm{CV}(\lambda) = \frac{1}{K} \sum_{k=1}^K E_{T_k}(\lambda)",
        r"\operatorname{Var}(\mathrm{CV}) = \Big(c + \frac{1 - c}{K}\Big)\, \operatorname{Var}(E_T)",
    ),
    "zeros": (
        r"\min_b\; \frac{\mathrm{RSS}}{2n} + \lambda P(b), \qquad"
        r" P(b) = \rho\|b\|_1 + \frac{1 - \rho}{2}\|b\|^2",
        r"\min_b\; \mathrm{RSS} \quad \text{s.t.} \quad P(b) \le P(\hat b)",
        r"z_j = \frac{1}{n}\, x_j^\top \Big(y - \sum_{k \ne j} x_k b_k\Big)",
        r"b_j = \frac{\operatorname{sign}(z_j)\, \max(|z_j| - \lambda\rho,\; 0)}{1 + \lambda(1 - \rho)}",
        r"\rho = 1:\; b_j = 0 \;\Longleftrightarrow\; |z_j| \le \lambda,"
        r" \qquad \rho = 0:\; b_j = \frac{z_j}{1 + \lambda}",
    ),
    "scaling": (
        r"x_j\, b_j = (c\, x_j)\, \frac{b_j}{c}",
        r"\lambda |b_j| \to \frac{\lambda}{c} |b_j|, \qquad \lambda b_j^2 \to \frac{\lambda}{c^2} b_j^2",
        r"\beta_j = s_j b_j, \qquad \lambda |b_j| = \frac{\lambda}{s_j} |\beta_j|, \qquad"
        r" \lambda b_j^2 = \frac{\lambda}{s_j^2} \beta_j^2",
        r"\beta_j^{\mathrm{lasso}} = 0 \;\Longleftrightarrow\; |z_j| \le \frac{\lambda}{s_j}, \qquad"
        r" \beta_j^{\mathrm{ridge}} = \frac{z_j}{1 + \lambda / s_j^2}",
        r"\frac{c\, x_j - c\, \bar x_j}{c\, s_j} = \frac{x_j - \bar x_j}{s_j},"
        r" \qquad b_j = \frac{\beta_j}{s_j}",
    ),
    "priors": (
        r"p(b \mid y) \;\propto\; L(b)\, p(b) \;\propto\;"
        r" \exp\Big({-\frac{\mathrm{RSS}(b)}{2\sigma^2}}\Big)\, p(b)",
        r"\max_b\; p(b \mid y)"
        r" \;\Longleftrightarrow\; \min_b\; \frac{\mathrm{RSS}}{2n} - \frac{\sigma^2}{n} \ln p(b)",
        r"p(b_j) \propto e^{-b_j^2 / 2\tau^2} \;\Longrightarrow\;"
        r" \frac{\mathrm{RSS}}{2n} + \frac{\lambda}{2}\|b\|^2, \qquad \lambda = \frac{\sigma^2}{n\tau^2}",
        r"p(b_j) \propto e^{-|b_j| / s} \;\Longrightarrow\;"
        r" \frac{\mathrm{RSS}}{2n} + \lambda\|b\|_1, \qquad \lambda = \frac{\sigma^2}{ns}",
        r"\hat b = 0 \;\Longleftrightarrow\; \frac{|x^\top y|}{\sigma^2} \le \frac{1}{s}",
    ),
    "descent": (
        r"J(b) = \frac{\mathrm{RSS}}{2n} + \frac{\lambda}{2}\|b\|^2, \qquad"
        r" \nabla^2 J = \frac{X^\top X}{n} + \lambda I",
        r"\mu = d_{\min} + \lambda \ge \lambda > 0, \qquad L = d_{\max} + \lambda, \qquad \kappa = L / \mu",
        r"b_{t+1} = b_t - \eta\, \nabla J(b_t),"
        r" \qquad b_{t+1} - \hat b = (I - \eta\, \nabla^2 J)(b_t - \hat b)",
        r"\eta = \frac{2}{L + \mu} \;\Longrightarrow\;"
        r" \|b_t - \hat b\| \le \Big(\frac{\kappa - 1}{\kappa + 1}\Big)^{t} \|b_0 - \hat b\|",
        r"t_{\mathrm{GD}} \approx \frac{\kappa}{2} \ln\frac{1}{\varepsilon}, \qquad"
        r" t_{\mathrm{CG}} \lesssim \frac{\sqrt{\kappa}}{2} \ln\frac{2}{\varepsilon}",
    ),
}


def breakable(formula: str) -> str:
    """The formula for a narrow screen. KaTeX may then break it between clauses, and nowhere else."""
    pieces = _BETWEEN_CLAUSES.split(formula)
    clauses, joints = pieces[::2], [*pieces[1::2], ""]
    groups = ("{" + clause + joint + "{}}" for clause, joint in zip(clauses, joints, strict=True))
    return r"\allowbreak".join(groups)
