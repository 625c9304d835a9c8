class TakenImpl {}
