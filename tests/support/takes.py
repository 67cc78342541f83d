"""Records takes for tests."""

import cinder
from cinder.takes import Timeline, load_take, take_files


def recorded(project, *legs):
    """Each leg is a command, or a number of ticks and their actions. Gives the take and its last hash."""
    with cinder.Simulation(project, workers=0) as sim:
        timeline = Timeline(sim)
        timeline.record()
        for leg in legs:
            if isinstance(leg, tuple):
                for _ in range(leg[0]):
                    timeline.step(leg[1])
            else:
                sim.submit(leg)
        return timeline.take(), sim.state_hash()


def played(project, *legs):
    return recorded(project, *legs)[0]


def course_of(project):
    return load_take(take_files(project.folder)["course"])
