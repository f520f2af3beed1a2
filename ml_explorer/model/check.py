from ml_explorer.model.solution import Solution, part


@part
def student_path(solution: Solution) -> None:
    return None
