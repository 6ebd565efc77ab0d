"""From templates to likelihood ratios and decisions. It works on arrays alone, and opens no file.

`docs/scoring.md` gives the equations and their sources. In reading order:

- `templates`: ink as numbers.
- `plda`: the probabilistic model of a network's templates.
- `kinds`: whether ink is of a given kind, such as a script.
- `calibration`: turning a model's evidence into ratios and thresholds that keep their word.
- `populations`: those three together, fitted to the writers of one kind.
- `matcher`: weighing ink against each enrolled writer, within that writer's population.
- `decisions` and `results`: the answers.

For questions about many documents or lines (`docs/audit.md`, `docs/grouping.md`):

- `cohorts` and `embedding`: documents of one kind, and vectors for them.
- `copies` and `copy_search`: the same recording, in two documents or among many.
- `hands`, `honest`, `mixing` and `auditing`: judging each document against its writer's others.
- `clustering` and `grouping`: sorting documents by hand.
- `turns` and `attributing`: sorting a page's lines by hand.
- `findings`: those answers.
"""
