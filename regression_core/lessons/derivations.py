"""Each lesson's derivation in LaTeX. The words that lead to a formula are `lesson.step_<lesson>_<number>`."""

FORMULAS = {
    "squares": (
        r"y_i = x_i^\top b + \varepsilon_i, \qquad \varepsilon_i \sim N(0, \sigma^2)",
        r"L(b) = \prod_{i=1}^n \frac{e^{-(y_i - x_i^\top b)^2 / 2\sigma^2}}{\sigma\sqrt{2\pi}}"
        r" \;\propto\; \exp\!\Big({-\frac{\mathrm{RSS}(b)}{2\sigma^2}}\Big)",
        r"\nabla\,\mathrm{RSS} = -2X^\top(y - Xb) = 0 \iff X^\top X\,b = X^\top y",
        r"\hat b = (X^\top X)^{-1} X^\top y, \qquad \hat y = Hy, \quad H = X(X^\top X)^{-1}X^\top",
        r"H^\top = H, \qquad H^2 = H, \qquad X^\top(y - Hy) = 0",
    ),
    "collinearity": (
        r"R = \frac{X^\top X}{n} = \begin{pmatrix} 1 & r \\ r & 1 \end{pmatrix},"
        r" \qquad d_1 = 1 + r, \quad d_2 = 1 - r",
        r"\det R = 1 - r^2 \to 0, \qquad \kappa = \frac{d_1}{d_2} = \frac{1 + r}{1 - r} \to \infty",
        r"\Delta\hat b = \frac{\delta}{n} R^{-1} x_i"
        r" = \frac{\delta}{n} \sum_k \frac{v_k^\top x_i}{d_k}\, v_k",
        r"p \ge n \;\Longrightarrow\; \operatorname{rank} R \le n - 1 < p \;\Longrightarrow\; \det R = 0",
        r"\begin{gathered} \min_b\; \frac{\mathrm{RSS}}{2n} + \frac{\lambda}{2}\|b\|^2"
        r" \;\Longrightarrow\; \hat b = (X^\top X + n\lambda I)^{-1} X^\top y \\"
        r" \kappa = \frac{d_{\max} + \lambda}{d_{\min} + \lambda} \end{gathered}",
    ),
    "tradeoff": (
        r"y = f(x) + \varepsilon, \qquad \bar f(x) = \mathbb{E}\,\hat f(x)",
        r"y - \hat f = (f - \bar f) + (\bar f - \hat f) + \varepsilon",
        r"\mathbb{E}\,(y - \hat f)^2 = (f - \bar f)^2 + \mathbb{E}\,(\hat f - \bar f)^2 + \sigma^2",
        r"\hat b_k(\lambda) = \frac{d_k}{d_k + \lambda}\, \hat b_k(0)",
        r"\mathbb{E}\,\hat b_k - b_k = -\frac{\lambda\, b_k}{d_k + \lambda}, \qquad"
        r" \operatorname{Var} \hat b_k = \frac{\sigma^2}{n} \frac{d_k}{(d_k + \lambda)^2}",
    ),
    "zeros": (
        r"\min_b\; \frac{\mathrm{RSS}}{2n} + \lambda P(b), \qquad"
        r" P(b) = \rho\|b\|_1 + \frac{1 - \rho}{2}\|b\|^2",
        r"\min_b\; \mathrm{RSS} \quad \text{s.t.} \quad P(b) \le P(\hat b)",
        r"z_j = \frac{1}{n}\, x_j^\top \Big(y - \sum_{k \ne j} x_k b_k\Big)",
        r"b_j = \frac{\operatorname{sign}(z_j)\, \max(|z_j| - \lambda\rho,\; 0)}{1 + \lambda(1 - \rho)}",
        r"\rho = 1:\; b_j = 0 \iff |z_j| \le \lambda, \qquad \rho = 0:\; b_j = \frac{z_j}{1 + \lambda}",
    ),
    "descent": (
        r"J(b) = \frac{\mathrm{RSS}}{2n} + \frac{\lambda}{2}\|b\|^2, \qquad"
        r" \nabla^2 J = \frac{X^\top X}{n} + \lambda I",
        r"\mu = d_{\min} + \lambda \ge \lambda > 0, \qquad L = d_{\max} + \lambda, \qquad \kappa = L / \mu",
        r"b_{t+1} = b_t - \eta\, \nabla J(b_t),"
        r" \qquad b_{t+1} - \hat b = (I - \eta\, \nabla^2 J)(b_t - \hat b)",
        r"\eta = \frac{2}{L + \mu} \;\Longrightarrow\;"
        r" \|b_t - \hat b\| \le \Big(\frac{\kappa - 1}{\kappa + 1}\Big)^{t} \|b_0 - \hat b\|",
        r"t_{\mathrm{GD}} \approx \frac{\kappa}{2} \ln\frac{1}{\epsilon}, \qquad"
        r" t_{\mathrm{CG}} \lesssim \frac{\sqrt{\kappa}}{2} \ln\frac{2}{\epsilon}",
    ),
}
