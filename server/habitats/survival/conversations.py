"""Who is talking with whom between two votes, and the ways in and out of a conversation.

A player learns nothing of other conversations but whether it is let in. So anyone may be invited or asked, busy or
not, and a request that can never be granted just goes unanswered.
"""

from dataclasses import dataclass, field
from typing import Any


@dataclass(eq=False)
class Circle:
    """A conversation, or a player on its own."""

    members: set[int]
    excluded: set[int] = field(default_factory=set)
    proposals: dict[int, dict[int, bool]] = field(default_factory=dict)  # by whom they would exclude: the answers


@dataclass
class Request:
    target: int  # it goes to whichever conversation this player is in
    admitted: set[int]  # by these members so far


class Conversations:
    def __init__(self, living: list[int]) -> None:
        self.circles = {player: Circle({player}) for player in living}
        self.invitations: set[tuple[int, int]] = set()  # from, to
        self.requests: dict[int, Request] = {}  # by who asks
        self._shunned_by: dict[int, set[int]] = {player: set() for player in living}

    def options(self, player: int) -> dict[str, list[int]]:
        """For each action that has a target, those that are legal."""
        circle, request = self.circles[player], self.requests.get(player)
        alone, outsiders = len(circle.members) == 1, set(self.circles) - circle.members
        hosts = {host for host, guest in self.invitations if guest == player}
        guests = {guest for host, guest in self.invitations if host == player}
        asking = self._asking(circle)
        unanswered = {
            target for target, answers in circle.proposals.items() if target != player and player not in answers
        }
        options = {
            "invite": outsiders - guests - circle.excluded,
            "join": hosts if alone else set(),
            "decline": hosts,
            "request": outsiders - self._shunned_by[player] - {request and request.target} if alone else set(),
            "admit": {asker for asker in asking if player not in self.requests[asker].admitted},
            "deny": {asker for asker in asking if player not in self.requests[asker].admitted},
            "propose_exclusion": circle.members - {player, *circle.proposals} if len(circle.members) > 2 else set(),
            "agree": unanswered,
            "reject": unanswered,
        }
        return {kind: sorted(targets) for kind, targets in options.items()}

    def do(self, player: int, kind: str, target: int) -> None:
        """A legal action. One that has no target names the player itself."""
        match kind:
            case "invite":
                self.invitations.add((player, target))
            case "decline":
                self.invitations.remove((target, player))
            case "join":  # the invitation is its sender's consent; the other members have yet to give theirs
                self.invitations.remove((target, player))
                self.requests[player] = Request(target, {target})
            case "request":
                self.requests[player] = Request(target, set())
            case "admit":
                self.requests[target].admitted.add(player)
            case "deny":
                del self.requests[target]
            case "leave":
                self._part(player)
            case "propose_exclusion" | "agree" | "reject":
                self.circles[player].proposals.setdefault(target, {})[player] = kind != "reject"
        while self._settle_proposal() or self._settle_request():
            pass

    def known_to(self, player: int) -> dict[str, Any]:
        circle, own = self.circles[player], self.requests.get(player)
        requests = [self._request(asker) for asker in self._asking(circle)]
        return {
            "conversation": self._conversation(circle) if len(circle.members) > 1 else None,
            "invitations": [{"from": host, "to": to} for host, to in sorted(self.invitations) if player in (host, to)],
            "requests": requests + ([{"from": player, "to": own.target}] if own else []),
            "proposals": self._proposals(circle),
        }

    def everything(self) -> dict[str, Any]:
        circles = [circle for circle in dict.fromkeys(self.circles.values()) if len(circle.members) > 1]
        return {
            "conversations": [self._conversation(circle) for circle in circles],
            "invitations": [{"from": host, "to": guest} for host, guest in sorted(self.invitations)],
            "requests": [self._request(asker) for asker in sorted(self.requests)],
            "proposals": [proposal for circle in circles for proposal in self._proposals(circle)],
        }

    def _asking(self, circle: Circle) -> list[int]:
        return sorted(
            asker
            for asker, request in self.requests.items()
            if request.target in circle.members and asker not in circle.excluded
        )

    def _settle_request(self) -> bool:
        for asker, request in self.requests.items():
            circle = self.circles[request.target]
            if circle.members <= request.admitted and asker not in circle.excluded:
                circle.members.add(asker)
                self.circles[asker] = circle
                self.invitations = {pair for pair in self.invitations if not set(pair) <= circle.members}
                # Only a player on its own may be asking.
                self.requests = {who: each for who, each in self.requests.items() if who not in circle.members}
                return True
        return False

    def _settle_proposal(self) -> bool:
        for circle in self.circles.values():
            for target, answers in circle.proposals.items():
                others = len(circle.members) - 1
                needed, agreed = max(others // 2 + 1, 2), sum(answers.values())
                if agreed >= needed:
                    circle.excluded.add(target)
                    self._shunned_by[target] |= circle.members
                    self._part(target)
                    return True
                if not agreed or agreed + others - len(answers) < needed:
                    del circle.proposals[target]
                    return True
        return False

    def _part(self, player: int) -> None:
        """What it had agreed to leaves with it. Requests that were made to it lapse, as if denied."""
        circle, self.circles[player] = self.circles[player], Circle({player})
        circle.members.remove(player)
        if len(circle.members) == 1:  # the conversation is over, and binds no new one
            circle.excluded.clear()
        circle.proposals.pop(player, None)
        for answers in circle.proposals.values():
            answers.pop(player, None)
        self.requests = {asker: request for asker, request in self.requests.items() if request.target != player}
        for request in self.requests.values():
            request.admitted.discard(player)

    def _request(self, asker: int) -> dict[str, Any]:
        return {"from": asker, "to": self.requests[asker].target, "admitted": sorted(self.requests[asker].admitted)}

    @staticmethod
    def _conversation(circle: Circle) -> dict[str, Any]:
        return {"members": sorted(circle.members), "excluded": sorted(circle.excluded)}

    @staticmethod
    def _proposals(circle: Circle) -> list[dict[str, Any]]:
        return [
            {
                "target": target,
                "agreed": sorted(member for member, yes in answers.items() if yes),
                "rejected": sorted(member for member, yes in answers.items() if not yes),
            }
            for target, answers in sorted(circle.proposals.items())
        ]
